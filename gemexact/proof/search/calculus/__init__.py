"""The search for changes of variable, antiderivatives and recurrences of integrals."""
