"""What every figure is drawn with. Importing its modules imports matplotlib, though never pyplot."""
