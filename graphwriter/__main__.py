from graphwriter.cli import main

raise SystemExit(main())
