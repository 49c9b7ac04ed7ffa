from affectcore.cli import main

main()
