return { top = "General" }
