name = "marina"
