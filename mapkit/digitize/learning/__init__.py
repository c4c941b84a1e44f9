"""Small learning tools that the hex and hexside readers share."""
