PROPERTIES = {"Takes no items": Property(cases=[{"items": [], "window": 5}])}
