from bvlib.cli import main

main()
