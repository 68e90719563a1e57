class Error(Exception):
    """A fault, with the message that the program would print and its exit status.

    `status` is 2 for wrong input, 3 for too little memory or a failed read or write, and 70 for a fault in bouton.
    """

    __module__ = "bouton"

    def __init__(self, message: str, status: int = 2) -> None:
        super().__init__(message)
        self.status = status
