from tcm_diag.cli.main import run

run()
