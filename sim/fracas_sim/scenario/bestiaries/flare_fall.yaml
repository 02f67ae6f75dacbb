rules: flare_fall
