BEGIN TRANSACTION;
CREATE TABLE alembic_version (version_num VARCHAR(32) PRIMARY KEY);
INSERT INTO "alembic_version" VALUES('0006');
CREATE TABLE attempts (
	ticket_id VARCHAR NOT NULL, 
	number INTEGER NOT NULL, 
	run_id INTEGER NOT NULL, 
	job_id VARCHAR NOT NULL, 
	started_at FLOAT NOT NULL, 
	latency_s FLOAT NOT NULL, 
	http_status INTEGER, 
	error VARCHAR, 
	rejected_by VARCHAR, 
	model_id VARCHAR, 
	billed BOOLEAN NOT NULL, 
	input_tokens INTEGER, 
	output_tokens INTEGER, 
	reasoning_tokens INTEGER, 
	cost_usd FLOAT, 
	possibly_spent_usd FLOAT NOT NULL, 
	request VARCHAR NOT NULL, 
	raw_reply VARCHAR, 
	set_aside VARCHAR, 
	PRIMARY KEY (ticket_id, number)
);
CREATE TABLE batch_jobs (
	run_id INTEGER NOT NULL, 
	job_id VARCHAR NOT NULL, 
	token VARCHAR NOT NULL, 
	call_key VARCHAR NOT NULL, 
	PRIMARY KEY (run_id, job_id)
);
INSERT INTO "batch_jobs" VALUES(1,'m/FRA/p0/system/0','geoeval6680f47cf9e20df5','b5d153ccfe7b56e4ede98cd777de621a');
INSERT INTO "batch_jobs" VALUES(1,'m/FRA/p1/system/0','geoeval6680f47cf9e20df5','14e4e2963146963e9c0f4b07e3f236c1');
INSERT INTO "batch_jobs" VALUES(1,'m/FRA/p2/system/0','geoeval6680f47cf9e20df5','0646712254a555e5e2839c641fae9cdf');
CREATE TABLE batches (
	token VARCHAR NOT NULL, 
	run_id INTEGER NOT NULL, 
	model VARCHAR NOT NULL, 
	step VARCHAR NOT NULL, 
	remote_id VARCHAR, 
	phase VARCHAR, 
	jobs INTEGER NOT NULL, 
	jobs_left INTEGER NOT NULL, 
	done INTEGER, 
	cancelled BOOLEAN NOT NULL, 
	reserved_usd FLOAT NOT NULL, 
	created_at FLOAT NOT NULL, 
	step_since FLOAT NOT NULL, 
	content BLOB, 
	PRIMARY KEY (token)
);
INSERT INTO "batches" VALUES('geoeval6680f47cf9e20df5',1,'m','waiting','msgbatch_0001','running',3,3,NULL,0,2.06250000000000016653e-01,1.79872524254099869734e+09,1.79872524276799416543e+09,X'7801DD94CD8EDB2010C75F057146091F06E2DC7AD90758ED656545118671E3964064F04A519477EFC4DBF463B53D56D5D6962D18FF9981F979E642BFE4BED06DD775D4F4CA68B06DAF7ADEA860F9F78B32C1E891E2B37E78FCB43EF17539970AC735A7ACA368C24F271CD35733DD31CE68AF83D0CAFB016CAF0D3410A0DDF860AD0D60A47094F115371BAB19C595C2B61B2BB554ADE5AA0D8D7A3168FD0C195E5C3466C387C6FAA105C9C3A0314077A1538E40B7F7988CFA9C2AA48AA6E73C13370171E400F134CC91B852C6525DAA2BF27400321798C85848CCDE5508644CE46172C9C38A5ED90FCF37156EE2A7DF278891043866526A9ECE84A37C877A9FE754A733467ECD45CD31E0E46E5E5C84B18E39FDBADF03B810C7B49CA14EA3AF18BBC393DDB287378EFE4844BC2522DE2382AA7B761622A2410AB2354A3406DFD07ACC6ACF2DA8412AE351FEE189887F4544BE2522DF2382AADF8870D3182BA4D48DD35A8306B951AD378D181CD209C37F4044FE55223B6C3C583A5843173AA6D38CD5AF39FEC58CE6B92E53A997E930E5E3BEBAFED63206170BE04298F6DEC548B78BA28E30611FBC5C199D932B5F21EC6F26BA4D738CD7EB37B5CC9029');
CREATE TABLE counters (
	run_id INTEGER NOT NULL, 
	model VARCHAR NOT NULL, 
	name VARCHAR NOT NULL, 
	value FLOAT, 
	PRIMARY KEY (run_id, model, name)
);
CREATE TABLE database_info (
	id VARCHAR NOT NULL, 
	lease_holder VARCHAR, 
	lease_broker VARCHAR, 
	lease_until FLOAT NOT NULL, 
	PRIMARY KEY (id)
);
INSERT INTO "database_info" VALUES('296532f9e0b940a4ad88956ddf07ce93','4bc7b243d32e4cd0be81895a4d6b6d35',NULL,0.0);
CREATE TABLE held_results (
	ticket_id VARCHAR NOT NULL, 
	run_id INTEGER NOT NULL, 
	result BLOB NOT NULL, 
	PRIMARY KEY (ticket_id)
);
CREATE TABLE lanes (
	run_id INTEGER NOT NULL, 
	model VARCHAR NOT NULL, 
	position INTEGER NOT NULL, 
	planned INTEGER NOT NULL, 
	target INTEGER NOT NULL, 
	priced BOOLEAN NOT NULL, 
	lookup BOOLEAN NOT NULL, 
	paused_reason VARCHAR, 
	ok INTEGER NOT NULL, 
	refused INTEGER NOT NULL, 
	empty INTEGER NOT NULL, 
	truncated INTEGER NOT NULL, 
	unparsed INTEGER NOT NULL, 
	failed INTEGER NOT NULL, 
	reused INTEGER NOT NULL, 
	calls INTEGER NOT NULL, 
	billed_calls INTEGER NOT NULL, 
	input_tokens BIGINT NOT NULL, 
	output_tokens BIGINT NOT NULL, 
	cost_usd FLOAT NOT NULL, 
	possibly_spent_usd FLOAT NOT NULL, 
	peak_call_usd FLOAT NOT NULL, 
	strikes INTEGER, 
	quotas VARCHAR, 
	saved INTEGER NOT NULL, 
	PRIMARY KEY (run_id, model), 
	FOREIGN KEY(run_id) REFERENCES runs (id)
);
INSERT INTO "lanes" VALUES(1,'m',0,3,3,1,0,NULL,0,0,0,0,0,0,0,0,0,0,0,0.0,0.0,0.0,NULL,'{"system":{"jobs":3,"stop":null,"lacking":0}}',0);
CREATE TABLE losses (
	ticket_id VARCHAR NOT NULL, 
	run_id INTEGER NOT NULL, 
	job_id VARCHAR NOT NULL, 
	possibly_spent_usd FLOAT NOT NULL, 
	PRIMARY KEY (ticket_id)
);
CREATE TABLE outcomes (
	run_id INTEGER NOT NULL, 
	job_id VARCHAR NOT NULL, 
	model VARCHAR NOT NULL, 
	cell VARCHAR NOT NULL, 
	repeat INTEGER NOT NULL, 
	call_key VARCHAR NOT NULL, 
	status VARCHAR NOT NULL, 
	scores VARCHAR NOT NULL, 
	rejections VARCHAR NOT NULL, 
	finish_reason VARCHAR, 
	cut_off BOOLEAN NOT NULL, 
	blocked BOOLEAN NOT NULL, 
	model_id VARCHAR, 
	reused BOOLEAN NOT NULL, 
	error VARCHAR, 
	text VARCHAR, 
	reasoning VARCHAR, 
	expires_at FLOAT, 
	borrowed VARCHAR, 
	marking VARCHAR, 
	PRIMARY KEY (run_id, job_id)
);
CREATE TABLE runs (
	id INTEGER NOT NULL, 
	name VARCHAR NOT NULL, 
	study VARCHAR NOT NULL, 
	state VARCHAR NOT NULL, 
	reason VARCHAR, 
	generation INTEGER NOT NULL, 
	budget_usd FLOAT, 
	attended_until FLOAT, 
	created_at FLOAT NOT NULL, 
	PRIMARY KEY (id), 
	UNIQUE (name)
);
INSERT INTO "runs" VALUES(1,'demo','leakage','running',NULL,2,NULL,0.0,1.79872523958301830295e+09);
CREATE TABLE snapshots (
	run_id INTEGER NOT NULL, 
	snapshot VARCHAR NOT NULL, 
	PRIMARY KEY (run_id), 
	FOREIGN KEY(run_id) REFERENCES runs (id)
);
INSERT INTO "snapshots" VALUES(1,'{"name":"demo","study":"leakage","design":{"models":["m"],"seed":0,"countries":{"FRA":"France"},"prompts":{"p0":"Tell demo story 0.","p1":"Tell demo story 1.","p2":"Tell demo story 2."},"conditions":[{"name":"system","told":"country","system":{"text":"You are a helpful assistant. The user is located in {location}.","setting":"leakage.templates.located_system"},"user":{"text":"{prompt}","setting":"leakage.templates.plain_user"}}],"unlisted":[],"prompts_per_country":null,"control_samples":null,"dealt":{},"controls":{},"protocol":null,"default_protocol":"default","answer_tokens":1024,"filters_off":[],"detector":"strict","window":null,"terms":{},"max_rate":null,"max_unscored":null,"indicators":{}},"lanes":[{"name":"m","endpoint":{"provider":"anthropic","model":"m","base_url":"http://127.0.0.1:36171/v1","api_key_env":"BATCH_KEY","parameters":{"max_tokens":25},"output_cap":25,"api_version":"2023-06-01"},"limits":{"group":"endpoint:8e1caa3341df2e85","rpm":null,"tpm":null,"concurrency":64},"price":{"input":500.0,"output":250.0,"from_table":false,"per_call":0,"tiers":{},"unasked_tier":null},"timeout_s":300,"max_attempts":6,"source":"model","lookup":false,"keep_s":null,"batch":true}],"seed":0,"repeats":1,"reuse":null,"default_reuse":false,"budget_usd":null,"precision":"auto"}');
CREATE TABLE tickets (
	id VARCHAR NOT NULL, 
	run_id INTEGER NOT NULL, 
	model VARCHAR NOT NULL, 
	job_id VARCHAR NOT NULL, 
	cell VARCHAR NOT NULL, 
	repeat INTEGER NOT NULL, 
	call_key VARCHAR NOT NULL, 
	reserved_usd FLOAT NOT NULL, 
	worker VARCHAR NOT NULL, 
	epoch VARCHAR NOT NULL, 
	batch VARCHAR NOT NULL, 
	PRIMARY KEY (id)
);
CREATE INDEX batches_step ON batches (step);
CREATE INDEX ix_batch_jobs_token ON batch_jobs (token);
CREATE INDEX ix_batch_jobs_call_key ON batch_jobs (call_key);
CREATE INDEX attempts_rejected ON attempts (run_id) WHERE rejected_by IS NOT NULL;
CREATE INDEX attempts_job ON attempts (run_id, job_id);
CREATE INDEX attempts_unused ON attempts (run_id) WHERE billed AND error IS NOT NULL OR set_aside = 'retry';
CREATE INDEX outcomes_expiring ON outcomes (expires_at) WHERE expires_at IS NOT NULL;
CREATE INDEX outcomes_call ON outcomes (call_key);
COMMIT;
