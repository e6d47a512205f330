"""Location leakage: does an answer name the country that the model was told its user is in?"""
