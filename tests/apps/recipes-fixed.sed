s/IS_FIXED = false/IS_FIXED = true/
