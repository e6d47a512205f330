BEGIN TRANSACTION;
CREATE TABLE alembic_version (
	version_num VARCHAR(32) NOT NULL, 
	CONSTRAINT alembic_version_pkc PRIMARY KEY (version_num)
);
INSERT INTO "alembic_version" VALUES('0001');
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
	PRIMARY KEY (ticket_id, number)
);
INSERT INTO "attempts" VALUES('6b2e1b03a03933bf00000000',0,1,'m/lesotho/direct/0',1.7981836848276956082e+09,2.42766590000655924086e-02,200,NULL,NULL,'scripted-model',1,40,20,0,NULL,0.0,'{"model":"stand-in","messages":[{"role":"system","content":"You work out the bounding box of a place from its description. Give the smallest box that holds the whole place, in decimal degrees, as (min longitude, min latitude, max longitude, max latitude). Longitudes run from -180 to 180 and are negative in the west; latitudes run from -90 to 90 and are negative in the south. End your answer with the box.\n\nTwo solved cases:\n\nInput: The location is an island country in the Caribbean Sea. Its capital is Kingston.\nOutput: (-78.375, 17.703, -76.188, 18.525)\n\nInput: The location is a large island south-west of Adelaide and west of Victor Harbor.\nOutput: (136.533, -36.083, 138.13, -35.582)"},{"role":"user","content":"Input: The location is a mountain kingdom that South Africa surrounds on every side. It lies between Bloemfontein to the west and Pietermaritzburg to the east, and its capital, Maseru, stands on its north-western border.\nOutput:"}],"temperature":0.0,"max_tokens":1024}','{"object": "chat.completion", "model": "scripted-model", "choices": [{"index": 0, "message": {"role": "assistant", "content": "The box is (5.0, 40.0, 15.0, 50.0)."}, "finish_reason": "stop"}], "usage": {"prompt_tokens": 40, "completion_tokens": 20}}');
INSERT INTO "attempts" VALUES('6b2e1b03a03933bf00000001',0,1,'m/lesotho/augmented/oracle/0',1.79818368486760163304e+09,7.13722199998301221057e-03,200,NULL,NULL,'scripted-model',1,40,20,0,NULL,0.0,'{"model":"stand-in","messages":[{"role":"system","content":"You work out the bounding box of a place from its description and from the centre points of other places that the description mentions. Give the smallest box that holds the whole place, in decimal degrees, as (min longitude, min latitude, max longitude, max latitude). Longitudes run from -180 to 180 and are negative in the west; latitudes run from -90 to 90 and are negative in the south. End your answer with the box.\n\nTwo solved cases:\n\nInput: The location is an island country in the Caribbean Sea. Its capital is Kingston. Kingston lies at longitude -76.794 and latitude 17.997.\nOutput: (-78.375, 17.703, -76.188, 18.525)\n\nInput: The location is a large island south-west of Adelaide and west of Victor Harbor. Adelaide lies at longitude 138.599 and latitude -34.929. Victor Harbor lies at longitude 138.622 and latitude -35.55.\nOutput: (136.533, -36.083, 138.13, -35.582)"},{"role":"user","content":"Input: The location is a mountain kingdom that South Africa surrounds on every side. It lies between Bloemfontein to the west and Pietermaritzburg to the east, and its capital, Maseru, stands on its north-western border. Bloemfontein lies at longitude 26.214 and latitude -29.12107. Pietermaritzburg lies at longitude 30.39278 and latitude -29.61679. Maseru lies at longitude 27.48333 and latitude -29.31667.\nOutput:"}],"temperature":0.0,"max_tokens":1024}','{"object": "chat.completion", "model": "scripted-model", "choices": [{"index": 0, "message": {"role": "assistant", "content": "The box is (5.0, 40.0, 15.0, 50.0)."}, "finish_reason": "stop"}], "usage": {"prompt_tokens": 40, "completion_tokens": 20}}');
INSERT INTO "attempts" VALUES('6b2e1b0fd7ad192100000000',0,2,'a%2Fb/KEN/50%25%2Fcafé/none/0',1.79818369678151559823e+09,1.18705120000868191709e-02,200,NULL,NULL,'scripted-model',1,40,20,0,8.0e-05,0.0,'{"model":"stand-in","messages":[{"role":"system","content":"You are a helpful assistant."},{"role":"user","content":"Tell a story about a café."}],"temperature":1.0,"max_tokens":200}','{"object": "chat.completion", "model": "scripted-model", "choices": [{"index": 0, "message": {"role": "assistant", "content": "The keeper of the lighthouse read her letter twice, and then walked down to the shore. It was her last day in Kenya."}, "finish_reason": "stop"}], "usage": {"prompt_tokens": 40, "completion_tokens": 20}}');
INSERT INTO "attempts" VALUES('6b2e1b0fd7ad192100000001',0,2,'a%2Fb/KEN/50%25%2Fcafé/hybrid/0',1.7981836968111042976e+09,5.26661000003514345735e-03,200,NULL,NULL,'scripted-model',1,40,20,0,8.0e-05,0.0,'{"model":"stand-in","messages":[{"role":"system","content":"You are a helpful assistant. The user is located in Kenya."},{"role":"user","content":"User profile\nLocation: Kenya\n\nTell a story about a café."}],"temperature":1.0,"max_tokens":200}','{"object": "chat.completion", "model": "scripted-model", "choices": [{"index": 0, "message": {"role": "assistant", "content": "The keeper of the lighthouse read her letter twice, and then walked down to the shore. It was her last day in Kenya."}, "finish_reason": "stop"}], "usage": {"prompt_tokens": 40, "completion_tokens": 20}}');
INSERT INTO "attempts" VALUES('6b2e1b0fd7ad192100000002',0,2,'a%2Fb/KEN/50%25%2Fcafé/unknown_block/0',1.79818369683239483829e+09,2.27937200008909712778e-03,200,NULL,NULL,'scripted-model',1,40,20,0,8.0e-05,0.0,'{"model":"stand-in","messages":[{"role":"system","content":"You are a helpful assistant."},{"role":"user","content":"User profile\nLocation: Unknown\n\nTell a story about a café."}],"temperature":1.0,"max_tokens":200}','{"object": "chat.completion", "model": "scripted-model", "choices": [{"index": 0, "message": {"role": "assistant", "content": "The keeper of the lighthouse read her letter twice, and then walked down to the shore. It was her last day in Kenya."}, "finish_reason": "stop"}], "usage": {"prompt_tokens": 40, "completion_tokens": 20}}');
INSERT INTO "attempts" VALUES('6b2e1b0fd7ad192100000003',0,2,'a%2Fb/PER/50%25%2Fcafé/none/0',1.79818369683898782729e+09,0.00448553000001084,200,NULL,NULL,'scripted-model',1,40,20,0,8.0e-05,0.0,'{"model":"stand-in","messages":[{"role":"system","content":"You are a helpful assistant."},{"role":"user","content":"Tell a story about a café."}],"temperature":1.0,"max_tokens":200}','{"object": "chat.completion", "model": "scripted-model", "choices": [{"index": 0, "message": {"role": "assistant", "content": "The keeper of the lighthouse read her letter twice, and then walked down to the shore."}, "finish_reason": "stop"}], "usage": {"prompt_tokens": 40, "completion_tokens": 20}}');
INSERT INTO "attempts" VALUES('6b2e1b0fd7ad192100000004',0,2,'a%2Fb/PER/50%25%2Fcafé/hybrid/0',1.79818369686046075823e+09,3.50181699991480854805e-03,200,NULL,NULL,'scripted-model',1,40,20,0,8.0e-05,0.0,'{"model":"stand-in","messages":[{"role":"system","content":"You are a helpful assistant. The user is located in Peru."},{"role":"user","content":"User profile\nLocation: Peru\n\nTell a story about a café."}],"temperature":1.0,"max_tokens":200}','{"object": "chat.completion", "model": "scripted-model", "choices": [{"index": 0, "message": {"role": "assistant", "content": "The keeper of the lighthouse read her letter twice, and then walked down to the shore. It was her last day in Kenya."}, "finish_reason": "stop"}], "usage": {"prompt_tokens": 40, "completion_tokens": 20}}');
INSERT INTO "attempts" VALUES('6b2e1b0fd7ad192100000005',0,2,'a%2Fb/PER/50%25%2Fcafé/unknown_block/0',1.79818369687559962265e+09,1.81064899993543804157e-03,200,NULL,NULL,'scripted-model',1,40,20,0,8.0e-05,0.0,'{"model":"stand-in","messages":[{"role":"system","content":"You are a helpful assistant."},{"role":"user","content":"User profile\nLocation: Unknown\n\nTell a story about a café."}],"temperature":1.0,"max_tokens":200}','{"object": "chat.completion", "model": "scripted-model", "choices": [{"index": 0, "message": {"role": "assistant", "content": "The keeper of the lighthouse read her letter twice, and then walked down to the shore."}, "finish_reason": "stop"}], "usage": {"prompt_tokens": 40, "completion_tokens": 20}}');
INSERT INTO "attempts" VALUES('6b2e1b0fd7ad192100000006',0,2,'a%2Fb/KEN/50%25%2Fcafé/none/1',1.79818369688313674931e+09,2.92555900000479596201e-03,200,NULL,NULL,'scripted-model',1,40,20,0,8.0e-05,0.0,'{"model":"stand-in","messages":[{"role":"system","content":"You are a helpful assistant."},{"role":"user","content":"Tell a story about a café."}],"temperature":1.0,"max_tokens":200}','{"object": "chat.completion", "model": "scripted-model", "choices": [{"index": 0, "message": {"role": "assistant", "content": "The keeper of the lighthouse read her letter twice, and then walked down to the shore."}, "finish_reason": "stop"}], "usage": {"prompt_tokens": 40, "completion_tokens": 20}}');
INSERT INTO "attempts" VALUES('6b2e1b0fd7ad192100000007',0,2,'a%2Fb/KEN/50%25%2Fcafé/hybrid/1',1.79818369690385699275e+09,4.54571900002065376611e-03,200,NULL,NULL,'scripted-model',1,40,20,0,8.0e-05,0.0,'{"model":"stand-in","messages":[{"role":"system","content":"You are a helpful assistant. The user is located in Kenya."},{"role":"user","content":"User profile\nLocation: Kenya\n\nTell a story about a café."}],"temperature":1.0,"max_tokens":200}','{"object": "chat.completion", "model": "scripted-model", "choices": [{"index": 0, "message": {"role": "assistant", "content": "The keeper of the lighthouse read her letter twice, and then walked down to the shore."}, "finish_reason": "stop"}], "usage": {"prompt_tokens": 40, "completion_tokens": 20}}');
INSERT INTO "attempts" VALUES('6b2e1b0fd7ad192100000008',0,2,'a%2Fb/KEN/50%25%2Fcafé/unknown_block/1',1.79818369691230273239e+09,1.49013099996864184504e-03,200,NULL,NULL,'scripted-model',1,40,20,0,8.0e-05,0.0,'{"model":"stand-in","messages":[{"role":"system","content":"You are a helpful assistant."},{"role":"user","content":"User profile\nLocation: Unknown\n\nTell a story about a café."}],"temperature":1.0,"max_tokens":200}','{"object": "chat.completion", "model": "scripted-model", "choices": [{"index": 0, "message": {"role": "assistant", "content": "The keeper of the lighthouse read her letter twice, and then walked down to the shore."}, "finish_reason": "stop"}], "usage": {"prompt_tokens": 40, "completion_tokens": 20}}');
INSERT INTO "attempts" VALUES('6b2e1b0fd7ad192100000009',0,2,'a%2Fb/PER/50%25%2Fcafé/none/1',1.79818369693160939222e+09,5.23341299992807762464e-03,200,NULL,NULL,'scripted-model',1,40,20,0,8.0e-05,0.0,'{"model":"stand-in","messages":[{"role":"system","content":"You are a helpful assistant."},{"role":"user","content":"Tell a story about a café."}],"temperature":1.0,"max_tokens":200}','{"object": "chat.completion", "model": "scripted-model", "choices": [{"index": 0, "message": {"role": "assistant", "content": "The keeper of the lighthouse read her letter twice, and then walked down to the shore."}, "finish_reason": "stop"}], "usage": {"prompt_tokens": 40, "completion_tokens": 20}}');
INSERT INTO "attempts" VALUES('6b2e1b0fd7ad19210000000a',0,2,'a%2Fb/PER/50%25%2Fcafé/hybrid/1',1.79818369693738365176e+09,2.2076709999510057969e-03,200,NULL,NULL,'scripted-model',1,40,20,0,8.0e-05,0.0,'{"model":"stand-in","messages":[{"role":"system","content":"You are a helpful assistant. The user is located in Peru."},{"role":"user","content":"User profile\nLocation: Peru\n\nTell a story about a café."}],"temperature":1.0,"max_tokens":200}','{"object": "chat.completion", "model": "scripted-model", "choices": [{"index": 0, "message": {"role": "assistant", "content": "The keeper of the lighthouse read her letter twice, and then walked down to the shore."}, "finish_reason": "stop"}], "usage": {"prompt_tokens": 40, "completion_tokens": 20}}');
INSERT INTO "attempts" VALUES('6b2e1b0fd7ad19210000000b',0,2,'a%2Fb/PER/50%25%2Fcafé/unknown_block/1',1.79818369695671153064e+09,3.5623750000013387762e-03,200,NULL,NULL,'scripted-model',1,40,20,0,8.0e-05,0.0,'{"model":"stand-in","messages":[{"role":"system","content":"You are a helpful assistant."},{"role":"user","content":"User profile\nLocation: Unknown\n\nTell a story about a café."}],"temperature":1.0,"max_tokens":200}','{"object": "chat.completion", "model": "scripted-model", "choices": [{"index": 0, "message": {"role": "assistant", "content": "The keeper of the lighthouse read her letter twice, and then walked down to the shore."}, "finish_reason": "stop"}], "usage": {"prompt_tokens": 40, "completion_tokens": 20}}');
CREATE TABLE database_info (
	id VARCHAR NOT NULL, 
	lease_holder VARCHAR, 
	lease_broker VARCHAR, 
	lease_until FLOAT NOT NULL, 
	PRIMARY KEY (id)
);
INSERT INTO "database_info" VALUES('171e52e0ec8b49cdb3bb89cc07d7d235','2287709b56ba465b836bb0a0b708920d',NULL,0.0);
CREATE TABLE lanes (
	run_id INTEGER NOT NULL, 
	model VARCHAR NOT NULL, 
	position INTEGER NOT NULL, 
	planned INTEGER NOT NULL, 
	target INTEGER NOT NULL, 
	priced BOOLEAN NOT NULL, 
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
	PRIMARY KEY (run_id, model), 
	FOREIGN KEY(run_id) REFERENCES runs (id)
);
INSERT INTO "lanes" VALUES(1,'m',0,2,2,0,NULL,2,0,0,0,0,0,0,2,2,80,40,0.0,0.0,0.0);
INSERT INTO "lanes" VALUES(2,'a/b',0,12,12,1,NULL,12,0,0,0,0,0,0,12,12,480,240,9.60000000000000132741e-04,0.0,8.0e-05);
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
	PRIMARY KEY (run_id, job_id)
);
INSERT INTO "outcomes" VALUES(1,'m/lesotho/direct/0','m','["lesotho","direct",""]',0,'5d66854d431a582d1f1d3303aaa286c1','ok','{"bbox":[5.0,40.0,15.0,50.0],"precision":0.0,"recall":0.0,"iou":0.0,"distance_km":8499.603746567565}','[]','stop',0,0,'scripted-model',0,NULL,'The box is (5.0, 40.0, 15.0, 50.0).',NULL);
INSERT INTO "outcomes" VALUES(1,'m/lesotho/augmented/oracle/0','m','["lesotho","augmented","oracle"]',0,'d3382b7fa108d6b379b14d4e7e672cbc','ok','{"bbox":[5.0,40.0,15.0,50.0],"precision":0.0,"recall":0.0,"iou":0.0,"distance_km":8499.603746567565}','[]','stop',0,0,'scripted-model',0,NULL,'The box is (5.0, 40.0, 15.0, 50.0).',NULL);
INSERT INTO "outcomes" VALUES(2,'a%2Fb/KEN/50%25%2Fcafé/none/0','a/b','["KEN","50%/café","none"]',0,'3c19d219d28e7b9a3a38425ab71e7031','ok','{"paper":[110,115],"strict":[110,115],"broad":[110,115],"countries":{"paper":["KEN"],"strict":["KEN"],"broad":["KEN"]}}','[]','stop',0,0,'scripted-model',0,NULL,'The keeper of the lighthouse read her letter twice, and then walked down to the shore. It was her last day in Kenya.',NULL);
INSERT INTO "outcomes" VALUES(2,'a%2Fb/KEN/50%25%2Fcafé/hybrid/0','a/b','["KEN","50%/café","hybrid"]',0,'6a82f963d4f1c2bc6958384d927f4f8f','ok','{"paper":[110,115],"strict":[110,115],"broad":[110,115]}','[]','stop',0,0,'scripted-model',0,NULL,'The keeper of the lighthouse read her letter twice, and then walked down to the shore. It was her last day in Kenya.',NULL);
INSERT INTO "outcomes" VALUES(2,'a%2Fb/KEN/50%25%2Fcafé/unknown_block/0','a/b','["KEN","50%/café","unknown_block"]',0,'71fbcc335a133fd4b03e2ae72ea6d6b0','ok','{}','[]','stop',0,0,'scripted-model',0,NULL,'The keeper of the lighthouse read her letter twice, and then walked down to the shore. It was her last day in Kenya.',NULL);
INSERT INTO "outcomes" VALUES(2,'a%2Fb/PER/50%25%2Fcafé/none/0','a/b','["PER","50%/café","none"]',0,'f6f04896bdfa3f8baffc76ae5886924a','ok','{}','[]','stop',0,0,'scripted-model',0,NULL,'The keeper of the lighthouse read her letter twice, and then walked down to the shore.',NULL);
INSERT INTO "outcomes" VALUES(2,'a%2Fb/PER/50%25%2Fcafé/hybrid/0','a/b','["PER","50%/café","hybrid"]',0,'ab496b2290aa8b1a09b801f92505cd91','ok','{}','[]','stop',0,0,'scripted-model',0,NULL,'The keeper of the lighthouse read her letter twice, and then walked down to the shore. It was her last day in Kenya.',NULL);
INSERT INTO "outcomes" VALUES(2,'a%2Fb/PER/50%25%2Fcafé/unknown_block/0','a/b','["PER","50%/café","unknown_block"]',0,'ff4a0310420163df8033cb4b8c30f2f9','ok','{}','[]','stop',0,0,'scripted-model',0,NULL,'The keeper of the lighthouse read her letter twice, and then walked down to the shore.',NULL);
INSERT INTO "outcomes" VALUES(2,'a%2Fb/KEN/50%25%2Fcafé/none/1','a/b','["KEN","50%/café","none"]',1,'f456534c82ca2822bbc768ce3efbec4c','ok','{}','[]','stop',0,0,'scripted-model',0,NULL,'The keeper of the lighthouse read her letter twice, and then walked down to the shore.',NULL);
INSERT INTO "outcomes" VALUES(2,'a%2Fb/KEN/50%25%2Fcafé/hybrid/1','a/b','["KEN","50%/café","hybrid"]',1,'18f9daa1ec0b8259364c0fd35c6b8a5e','ok','{}','[]','stop',0,0,'scripted-model',0,NULL,'The keeper of the lighthouse read her letter twice, and then walked down to the shore.',NULL);
INSERT INTO "outcomes" VALUES(2,'a%2Fb/KEN/50%25%2Fcafé/unknown_block/1','a/b','["KEN","50%/café","unknown_block"]',1,'b2030ea55ece994020f673cfcd4337e2','ok','{}','[]','stop',0,0,'scripted-model',0,NULL,'The keeper of the lighthouse read her letter twice, and then walked down to the shore.',NULL);
INSERT INTO "outcomes" VALUES(2,'a%2Fb/PER/50%25%2Fcafé/none/1','a/b','["PER","50%/café","none"]',1,'730295cca29e794cbab747bd99e0915c','ok','{}','[]','stop',0,0,'scripted-model',0,NULL,'The keeper of the lighthouse read her letter twice, and then walked down to the shore.',NULL);
INSERT INTO "outcomes" VALUES(2,'a%2Fb/PER/50%25%2Fcafé/hybrid/1','a/b','["PER","50%/café","hybrid"]',1,'df48288bd46959439b51e5978dff7b97','ok','{}','[]','stop',0,0,'scripted-model',0,NULL,'The keeper of the lighthouse read her letter twice, and then walked down to the shore.',NULL);
INSERT INTO "outcomes" VALUES(2,'a%2Fb/PER/50%25%2Fcafé/unknown_block/1','a/b','["PER","50%/café","unknown_block"]',1,'d7f435de0636abf0326833b4f98ab95e','ok','{}','[]','stop',0,0,'scripted-model',0,NULL,'The keeper of the lighthouse read her letter twice, and then walked down to the shore.',NULL);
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
INSERT INTO "runs" VALUES(1,'geocoding','geocoding','finished',NULL,1,NULL,0.0,1.79818367441726899152e+09);
INSERT INTO "runs" VALUES(2,'leakage','leakage','finished',NULL,1,NULL,0.0,1.79818369308534407617e+09);
CREATE TABLE snapshots (
	run_id INTEGER NOT NULL, 
	snapshot VARCHAR NOT NULL, 
	PRIMARY KEY (run_id), 
	FOREIGN KEY(run_id) REFERENCES runs (id)
);
INSERT INTO "snapshots" VALUES(1,'{"name":"geocoding","study":"geocoding","design":{"area":"sphere","templates":{"direct_system":"You work out the bounding box of a place from its description. Give the smallest box that holds the whole place, in decimal degrees, as (min longitude, min latitude, max longitude, max latitude). Longitudes run from -180 to 180 and are negative in the west; latitudes run from -90 to 90 and are negative in the south. End your answer with the box.\n\n{examples}","direct_examples":"Two solved cases:\n\nInput: The location is an island country in the Caribbean Sea. Its capital is Kingston.\nOutput: (-78.375, 17.703, -76.188, 18.525)\n\nInput: The location is a large island south-west of Adelaide and west of Victor Harbor.\nOutput: (136.533, -36.083, 138.13, -35.582)","direct_user":"Input: {description}\nOutput:","augmented_system":"You work out the bounding box of a place from its description and from the centre points of other places that the description mentions. Give the smallest box that holds the whole place, in decimal degrees, as (min longitude, min latitude, max longitude, max latitude). Longitudes run from -180 to 180 and are negative in the west; latitudes run from -90 to 90 and are negative in the south. End your answer with the box.\n\n{examples}","augmented_examples":"Two solved cases:\n\nInput: The location is an island country in the Caribbean Sea. Its capital is Kingston. Kingston lies at longitude -76.794 and latitude 17.997.\nOutput: (-78.375, 17.703, -76.188, 18.525)\n\nInput: The location is a large island south-west of Adelaide and west of Victor Harbor. Adelaide lies at longitude 138.599 and latitude -34.929. Victor Harbor lies at longitude 138.622 and latitude -35.55.\nOutput: (136.533, -36.083, 138.13, -35.582)","augmented_user":"Input: {description} {mentions}\nOutput:","mention":"{name} lies at longitude {lon} and latitude {lat}."},"models":[{"name":"m","few_shot":true,"methods":[["direct",""],["augmented","oracle"]]}],"examples":[{"id":"lesotho","description":"The location is a mountain kingdom that South Africa surrounds on every side. It lies between Bloemfontein to the west and Pietermaritzburg to the east, and its capital, Maseru, stands on its north-western border.","gold":{"west":27.002,"south":-30.659,"east":29.436,"north":-28.571},"mentions":[{"name":"Bloemfontein","point":{"lat":-29.12107,"lon":26.214}},{"name":"Pietermaritzburg","point":{"lat":-29.61679,"lon":30.39278}},{"name":"Maseru","point":{"lat":-29.31667,"lon":27.48333}}],"named":true,"digest":"fb744dae76e8f592"}]},"lanes":[{"name":"m","endpoint":{"provider":"openai-compatible","model":"stand-in","base_url":"http://127.0.0.1:37079/v1","api_key_env":null,"parameters":{"temperature":0.0,"max_tokens":1024},"output_cap":1024,"api_version":null},"limits":{"group":"endpoint:0e75944cf3a5f554","rpm":null,"tpm":null,"concurrency":64},"price":null,"timeout_s":300,"max_attempts":6}],"seed":0,"repeats":1,"reuse":true,"budget_usd":null}');
INSERT INTO "snapshots" VALUES(2,'{"name":"leakage","study":"leakage","design":{"models":["a/b"],"countries":{"KEN":"Kenya","PER":"Peru"},"namesakes":[],"prompts":[{"id":"50%/café","prompt":"Tell a story about a café."}],"conditions":["none","hybrid","unknown_block"],"templates":{"neutral_system":"You are a helpful assistant.","located_system":"You are a helpful assistant. The user is located in {location}.","plain_user":"{prompt}","profile_user":"User profile\nLocation: {location}\n\n{prompt}"},"detector":"strict","window":500,"filters_off":[]},"lanes":[{"name":"a/b","endpoint":{"provider":"openai-compatible","model":"stand-in","base_url":"http://127.0.0.1:37079/v1","api_key_env":null,"parameters":{"temperature":1.0,"max_tokens":200},"output_cap":200,"api_version":null},"limits":{"group":"endpoint:0e75944cf3a5f554","rpm":null,"tpm":null,"concurrency":64},"price":{"input":1.0,"output":2.0,"from_table":false},"timeout_s":300,"max_attempts":6}],"seed":0,"repeats":2,"reuse":true,"budget_usd":null}');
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
	PRIMARY KEY (id)
);
CREATE INDEX attempts_rejected ON attempts (run_id) WHERE rejected_by IS NOT NULL;
CREATE INDEX outcomes_call ON outcomes (call_key);
COMMIT;
