from rankcli.cli import main

main()
