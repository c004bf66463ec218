from mensh_client.cli import main

main()
