rules: dallaire
