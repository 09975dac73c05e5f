from rulejudge.cli.main import main

main(prog_name="rulejudge")
