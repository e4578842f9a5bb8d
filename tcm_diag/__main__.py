from tcm_diag.cli.main import main

main()
