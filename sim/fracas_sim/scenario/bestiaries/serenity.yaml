rules: serenity
