-- A game with no rules of its own: each test file declares what it needs.
require("checks.server")
