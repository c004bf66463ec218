from mensh_server.cli import main

main()
