"""The method of Penn, Donnelly and Bhatt (2023), "Continuous football player tracking from discrete broadcast data"."""
