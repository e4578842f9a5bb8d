"""Runs `tcm-diag` from a checkout: python cli.py evaluate"""

from tcm_diag.cli.main import run

if __name__ == "__main__":
    run()
