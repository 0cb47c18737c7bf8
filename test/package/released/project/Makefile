test:
	@echo 'FAIL total: expected 3, got 2'; exit 1
