from pbm.cli import main

main(prog_name="pbm")
