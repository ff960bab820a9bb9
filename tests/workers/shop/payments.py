def publish(*, order):
    raise SystemExit("the real publish was called")
