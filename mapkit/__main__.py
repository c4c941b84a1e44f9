from mapkit.cli import main

main(prog_name="mapkit")
