rules: punkapocalyptic
