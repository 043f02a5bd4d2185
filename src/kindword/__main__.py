from kindword.cli import main

main()
