from harness_cockpit.cockpit.demo.stage import Scene

SCENE = Scene(lambda stage: None, lambda stage: ())
