"""Figures of merit: for label matrices `(Y, scores)`, and for one outcome `(y, p)`."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
