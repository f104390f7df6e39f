# Write your answer below.
