rules: wasteland
