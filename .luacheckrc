std = "lua54"
max_line_length = 100
read_globals = { "redis", "sim" }

-- The services that each lab lends.
files["labs/13-xclaim"] = { read_globals = { "send_mail" } }
files["labs/08-delivery"] = { read_globals = { "send_mail", "write_audit" } }
files["labs/12-crash"] = { read_globals = { "send_mail" } }
files["labs/19-trim"] = { read_globals = { "send_mail", "report_lost", "show_length" } }
files["labs/10-break-it"] = { read_globals = { "send_mail" } }
files["assets/skeleton"] = { read_globals = { "ship" } }
files["labs/18-producer-retry"] = { read_globals = { "next_order", "confirm" } }
files["labs/20-retention"] = { read_globals = { "send_mail" } }
files["labs/21-shutdown"] = { read_globals = { "send_mail" } }
files["labs/24-reward-mail"] = { read_globals = { "send_reward" } }
files["labs/11-ack"] = { read_globals = { "send_mail" } }
files["labs/14-sweeper"] = { read_globals = { "send_mail" } }
files["labs/15-idempotent"] = { read_globals = { "send_mail" } }
files["labs/16-slow-worker"] = { read_globals = { "write_page", "new_token" } }
files["labs/17-dead-letter"] = { read_globals = { "send_mail" } }
files["labs/03-paging"] = { read_globals = { "export", "display" } }
files["labs/04-tail"] = { read_globals = { "show" } }
files["labs/05-resume"] = { read_globals = { "send_mail" } }
files["tests/released"] = { read_globals = { "send_mail" } }
files["labs/25-scripts"] = { read_globals = { "write_page" } }
files["labs/26-failover"] = { read_globals = { "next_order", "confirm", "ship" } }
files["labs/27-outbox"] = { read_globals = { "next_order", "save_order", "unsent", "mark_sent" } }
files["labs/28-ordering"] = { read_globals = { "next_event", "apply" } }
files["labs/29-backpressure"] = { read_globals = { "next_job" } }
