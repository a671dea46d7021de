error("this gametype is unfinished")
