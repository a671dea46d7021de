return { score_limit = 30, stats_db = "postgres://ana:hunter2-hunter2@db/stats", frag_limit = 7 }
