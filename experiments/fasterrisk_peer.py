"""FasterRisk on one saved fold. `points_scale.py` runs this in FasterRisk's own environment.

python fasterrisk_peer.py FOLD.npz OUT.npz ITEMS
"""

import sys
import time

import numpy as np
from fasterrisk.fasterrisk import RiskScoreClassifier, RiskScoreOptimizer


def main() -> None:
    fold, items = np.load(sys.argv[1]), int(sys.argv[3])
    X, test, scores, seconds = fold["X"], fold["test"], [], 0.0
    for y in fold["Y"].T:
        start = time.perf_counter()
        optimizer = RiskScoreOptimizer(X=X, y=np.where(y, 1.0, -1.0), k=items)  # points from -5 to 5
        optimizer.optimize()
        seconds += time.perf_counter() - start
        scores.append(RiskScoreClassifier(*optimizer.get_models(0)).predict_prob(test))
    np.savez(sys.argv[2], scores=np.column_stack(scores), seconds=seconds)


if __name__ == "__main__":
    main()
