"""The app's screens, a blueprint each. They import the reader late, so that the first is quick."""
