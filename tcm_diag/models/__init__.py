"""Models, by family. Each is a `fit_` function that returns a `Predictor`."""
