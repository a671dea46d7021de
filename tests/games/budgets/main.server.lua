require("checks.server")
