from mensh_server.play.snap_arbiter import allowance as allowance
