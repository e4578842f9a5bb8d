"""Models: each is a `fit_` function that returns a `Predictor`, with a thin estimator round some."""
