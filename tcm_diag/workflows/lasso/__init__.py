"""How the lasso chose its penalty: tables and figures for any command that fits it."""
