from seqdemo.cli import main

main()
