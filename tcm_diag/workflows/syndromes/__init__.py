"""Analyses of syndromes, of which a patient can have several."""
