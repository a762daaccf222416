from sparsedash.cli import main

raise SystemExit(main())
