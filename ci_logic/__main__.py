from ci_logic.cli.main import main

main()
