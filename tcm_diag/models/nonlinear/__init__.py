"""The random forest, the SVM and the network."""
