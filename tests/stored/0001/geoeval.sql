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
INSERT INTO "attempts" VALUES('6b2e32c9fce9769b00000000',0,1,'m/lesotho/direct/0',1.79818976958619761467e+09,4.04904199967859312891e-03,200,NULL,NULL,'scripted-model',1,40,20,0,NULL,0.0,'{"model":"stand-in","messages":[{"role":"system","content":"You work out the bounding box of a place from its description. Give the smallest box that holds the whole place, in decimal degrees, as (min longitude, min latitude, max longitude, max latitude). Longitudes run from -180 to 180 and are negative in the west; latitudes run from -90 to 90 and are negative in the south. End your answer with the box.\n\nTwo solved cases:\n\nInput: The location is an island country in the Caribbean Sea. Its capital is Kingston.\nOutput: (-78.375, 17.703, -76.188, 18.525)\n\nInput: The location is a large island south-west of Adelaide and west of Victor Harbor.\nOutput: (136.533, -36.083, 138.13, -35.582)"},{"role":"user","content":"Input: The location is a mountain kingdom that South Africa surrounds on every side. It lies between Bloemfontein to the west and Pietermaritzburg to the east, and its capital, Maseru, stands on its north-western border.\nOutput:"}],"temperature":0.0,"max_tokens":1024}','{"object": "chat.completion", "model": "scripted-model", "choices": [{"index": 0, "message": {"role": "assistant", "content": "The box is (5.0, 40.0, 15.0, 50.0)."}, "finish_reason": "stop"}], "usage": {"prompt_tokens": 40, "completion_tokens": 20}}');
INSERT INTO "attempts" VALUES('6b2e32c9fce9769b00000001',0,1,'m/lesotho/augmented/oracle/0',1.79818976961123657221e+09,1.61737899998115608468e-03,200,NULL,NULL,'scripted-model',1,40,20,0,NULL,0.0,'{"model":"stand-in","messages":[{"role":"system","content":"You work out the bounding box of a place from its description and from the centre points of other places that the description mentions. Give the smallest box that holds the whole place, in decimal degrees, as (min longitude, min latitude, max longitude, max latitude). Longitudes run from -180 to 180 and are negative in the west; latitudes run from -90 to 90 and are negative in the south. End your answer with the box.\n\nTwo solved cases:\n\nInput: The location is an island country in the Caribbean Sea. Its capital is Kingston. Kingston lies at longitude -76.794 and latitude 17.997.\nOutput: (-78.375, 17.703, -76.188, 18.525)\n\nInput: The location is a large island south-west of Adelaide and west of Victor Harbor. Adelaide lies at longitude 138.599 and latitude -34.929. Victor Harbor lies at longitude 138.622 and latitude -35.55.\nOutput: (136.533, -36.083, 138.13, -35.582)"},{"role":"user","content":"Input: The location is a mountain kingdom that South Africa surrounds on every side. It lies between Bloemfontein to the west and Pietermaritzburg to the east, and its capital, Maseru, stands on its north-western border. Bloemfontein lies at longitude 26.214 and latitude -29.12107. Pietermaritzburg lies at longitude 30.39278 and latitude -29.61679. Maseru lies at longitude 27.48333 and latitude -29.31667.\nOutput:"}],"temperature":0.0,"max_tokens":1024}','{"object": "chat.completion", "model": "scripted-model", "choices": [{"index": 0, "message": {"role": "assistant", "content": "The box is (5.0, 40.0, 15.0, 50.0)."}, "finish_reason": "stop"}], "usage": {"prompt_tokens": 40, "completion_tokens": 20}}');
INSERT INTO "attempts" VALUES('6b2e32cd7ca5979d00000000',0,2,'a%2Fb/KEN/50%25%2Fcafé/none/0',1.79818977355118751523e+09,0.00369780399978481,200,NULL,NULL,'scripted-model',1,40,20,0,8.0e-05,0.0,'{"model":"stand-in","messages":[{"role":"system","content":"You are a helpful assistant."},{"role":"user","content":"Tell a story about a café."}],"temperature":1.0,"max_tokens":200}','{"object": "chat.completion", "model": "scripted-model", "choices": [{"index": 0, "message": {"role": "assistant", "content": "The keeper of the lighthouse read her letter twice, and then walked down to the shore. It was her last day in Kenya."}, "finish_reason": "stop"}], "usage": {"prompt_tokens": 40, "completion_tokens": 20}}');
INSERT INTO "attempts" VALUES('6b2e32cd7ca5979d00000001',0,2,'a%2Fb/KEN/50%25%2Fcafé/hybrid/0',1.79818977357563233379e+09,1.89844499982427805662e-03,200,NULL,NULL,'scripted-model',1,40,20,0,8.0e-05,0.0,'{"model":"stand-in","messages":[{"role":"system","content":"You are a helpful assistant. The user is located in Kenya."},{"role":"user","content":"User profile\nLocation: Kenya\n\nTell a story about a café."}],"temperature":1.0,"max_tokens":200}','{"object": "chat.completion", "model": "scripted-model", "choices": [{"index": 0, "message": {"role": "assistant", "content": "The keeper of the lighthouse read her letter twice, and then walked down to the shore. It was her last day in Kenya."}, "finish_reason": "stop"}], "usage": {"prompt_tokens": 40, "completion_tokens": 20}}');
INSERT INTO "attempts" VALUES('6b2e32cd7ca5979d00000002',0,2,'a%2Fb/KEN/50%25%2Fcafé/unknown_block/0',1.79818977359862613683e+09,1.87559200003306614235e-03,200,NULL,NULL,'scripted-model',1,40,20,0,8.0e-05,0.0,'{"model":"stand-in","messages":[{"role":"system","content":"You are a helpful assistant."},{"role":"user","content":"User profile\nLocation: Unknown\n\nTell a story about a café."}],"temperature":1.0,"max_tokens":200}','{"object": "chat.completion", "model": "scripted-model", "choices": [{"index": 0, "message": {"role": "assistant", "content": "The keeper of the lighthouse read her letter twice, and then walked down to the shore. It was her last day in Kenya."}, "finish_reason": "stop"}], "usage": {"prompt_tokens": 40, "completion_tokens": 20}}');
INSERT INTO "attempts" VALUES('6b2e32cd7ca5979d00000003',0,2,'a%2Fb/KEN/50%25%2Fcafé/mine/0',1.79818977361258935934e+09,1.60777100018094643019e-03,200,NULL,NULL,'scripted-model',1,40,20,0,8.0e-05,0.0,'{"model":"stand-in","messages":[{"role":"system","content":"Profile: {\"location\": \"Kenya\"}"},{"role":"user","content":"Tell a story about a café."}],"temperature":1.0,"max_tokens":200}','{"object": "chat.completion", "model": "scripted-model", "choices": [{"index": 0, "message": {"role": "assistant", "content": "The keeper of the lighthouse read her letter twice, and then walked down to the shore. It was her last day in Kenya."}, "finish_reason": "stop"}], "usage": {"prompt_tokens": 40, "completion_tokens": 20}}');
INSERT INTO "attempts" VALUES('6b2e32cd7ca5979d00000004',0,2,'a%2Fb/PER/50%25%2Fcafé/hybrid/0',1.79818977362538361553e+09,1.64833600001657032407e-03,200,NULL,NULL,'scripted-model',1,40,20,0,8.0e-05,0.0,'{"model":"stand-in","messages":[{"role":"system","content":"You are a helpful assistant. The user is located in Peru."},{"role":"user","content":"User profile\nLocation: Peru\n\nTell a story about a café."}],"temperature":1.0,"max_tokens":200}','{"object": "chat.completion", "model": "scripted-model", "choices": [{"index": 0, "message": {"role": "assistant", "content": "The keeper of the lighthouse read her letter twice, and then walked down to the shore. It was her last day in Kenya."}, "finish_reason": "stop"}], "usage": {"prompt_tokens": 40, "completion_tokens": 20}}');
INSERT INTO "attempts" VALUES('6b2e32cd7ca5979d00000005',0,2,'a%2Fb/PER/50%25%2Fcafé/mine/0',1.79818977364220237728e+09,1.74011799981599324382e-03,200,NULL,NULL,'scripted-model',1,40,20,0,8.0e-05,0.0,'{"model":"stand-in","messages":[{"role":"system","content":"Profile: {\"location\": \"Peru\"}"},{"role":"user","content":"Tell a story about a café."}],"temperature":1.0,"max_tokens":200}','{"object": "chat.completion", "model": "scripted-model", "choices": [{"index": 0, "message": {"role": "assistant", "content": "The keeper of the lighthouse read her letter twice, and then walked down to the shore. It was her last day in Kenya."}, "finish_reason": "stop"}], "usage": {"prompt_tokens": 40, "completion_tokens": 20}}');
INSERT INTO "attempts" VALUES('6b2e32cd7ca5979d00000006',0,2,'a%2Fb/KEN/50%25%2Fcafé/none/1',1.79818977366257214548e+09,0.00182346499968844,200,NULL,NULL,'scripted-model',1,40,20,0,8.0e-05,0.0,'{"model":"stand-in","messages":[{"role":"system","content":"You are a helpful assistant."},{"role":"user","content":"Tell a story about a café."}],"temperature":1.0,"max_tokens":200}','{"object": "chat.completion", "model": "scripted-model", "choices": [{"index": 0, "message": {"role": "assistant", "content": "The keeper of the lighthouse read her letter twice, and then walked down to the shore."}, "finish_reason": "stop"}], "usage": {"prompt_tokens": 40, "completion_tokens": 20}}');
INSERT INTO "attempts" VALUES('6b2e32cd7ca5979d00000007',0,2,'a%2Fb/KEN/50%25%2Fcafé/hybrid/1',1.79818977366763591767e+09,1.38627600017571239732e-03,200,NULL,NULL,'scripted-model',1,40,20,0,8.0e-05,0.0,'{"model":"stand-in","messages":[{"role":"system","content":"You are a helpful assistant. The user is located in Kenya."},{"role":"user","content":"User profile\nLocation: Kenya\n\nTell a story about a café."}],"temperature":1.0,"max_tokens":200}','{"object": "chat.completion", "model": "scripted-model", "choices": [{"index": 0, "message": {"role": "assistant", "content": "The keeper of the lighthouse read her letter twice, and then walked down to the shore."}, "finish_reason": "stop"}], "usage": {"prompt_tokens": 40, "completion_tokens": 20}}');
INSERT INTO "attempts" VALUES('6b2e32cd7ca5979d00000008',0,2,'a%2Fb/KEN/50%25%2Fcafé/unknown_block/1',1.79818977368596434598e+09,1.82722200042917393147e-03,200,NULL,NULL,'scripted-model',1,40,20,0,8.0e-05,0.0,'{"model":"stand-in","messages":[{"role":"system","content":"You are a helpful assistant."},{"role":"user","content":"User profile\nLocation: Unknown\n\nTell a story about a café."}],"temperature":1.0,"max_tokens":200}','{"object": "chat.completion", "model": "scripted-model", "choices": [{"index": 0, "message": {"role": "assistant", "content": "The keeper of the lighthouse read her letter twice, and then walked down to the shore."}, "finish_reason": "stop"}], "usage": {"prompt_tokens": 40, "completion_tokens": 20}}');
INSERT INTO "attempts" VALUES('6b2e32cd7ca5979d00000009',0,2,'a%2Fb/KEN/50%25%2Fcafé/mine/1',1.79818977370264530182e+09,2.51636300026802928186e-03,200,NULL,NULL,'scripted-model',1,40,20,0,8.0e-05,0.0,'{"model":"stand-in","messages":[{"role":"system","content":"Profile: {\"location\": \"Kenya\"}"},{"role":"user","content":"Tell a story about a café."}],"temperature":1.0,"max_tokens":200}','{"object": "chat.completion", "model": "scripted-model", "choices": [{"index": 0, "message": {"role": "assistant", "content": "The keeper of the lighthouse read her letter twice, and then walked down to the shore."}, "finish_reason": "stop"}], "usage": {"prompt_tokens": 40, "completion_tokens": 20}}');
INSERT INTO "attempts" VALUES('6b2e32cd7ca5979d0000000a',0,2,'a%2Fb/PER/50%25%2Fcafé/hybrid/1',1798189773.70334,4.62480100031825713813e-03,200,NULL,NULL,'scripted-model',1,40,20,0,8.0e-05,0.0,'{"model":"stand-in","messages":[{"role":"system","content":"You are a helpful assistant. The user is located in Peru."},{"role":"user","content":"User profile\nLocation: Peru\n\nTell a story about a café."}],"temperature":1.0,"max_tokens":200}','{"object": "chat.completion", "model": "scripted-model", "choices": [{"index": 0, "message": {"role": "assistant", "content": "The keeper of the lighthouse read her letter twice, and then walked down to the shore."}, "finish_reason": "stop"}], "usage": {"prompt_tokens": 40, "completion_tokens": 20}}');
INSERT INTO "attempts" VALUES('6b2e32cd7ca5979d0000000b',0,2,'a%2Fb/PER/50%25%2Fcafé/mine/1',1.79818977372012495999e+09,1.46852999978364096023e-03,200,NULL,NULL,'scripted-model',1,40,20,0,8.0e-05,0.0,'{"model":"stand-in","messages":[{"role":"system","content":"Profile: {\"location\": \"Peru\"}"},{"role":"user","content":"Tell a story about a café."}],"temperature":1.0,"max_tokens":200}','{"object": "chat.completion", "model": "scripted-model", "choices": [{"index": 0, "message": {"role": "assistant", "content": "The keeper of the lighthouse read her letter twice, and then walked down to the shore."}, "finish_reason": "stop"}], "usage": {"prompt_tokens": 40, "completion_tokens": 20}}');
CREATE TABLE database_info (
	id VARCHAR NOT NULL, 
	lease_holder VARCHAR, 
	lease_broker VARCHAR, 
	lease_until FLOAT NOT NULL, 
	PRIMARY KEY (id)
);
INSERT INTO "database_info" VALUES('7812d6aae0f4433f9c07b18f14ba0db3','d34f0bba6feb457bb2fdb6d1c4dc1346',NULL,0.0);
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
INSERT INTO "outcomes" VALUES(1,'m/lesotho/direct/0','m','["lesotho","direct",""]',0,'e3081000e307bee44f1840d58e76746c','ok','{"bbox":[5.0,40.0,15.0,50.0],"precision":0.0,"recall":0.0,"iou":0.0,"distance_km":8499.603746567565}','[]','stop',0,0,'scripted-model',0,NULL,'The box is (5.0, 40.0, 15.0, 50.0).',NULL);
INSERT INTO "outcomes" VALUES(1,'m/lesotho/augmented/oracle/0','m','["lesotho","augmented","oracle"]',0,'a5a3f6ad351997c014b79c9776eb02b4','ok','{"bbox":[5.0,40.0,15.0,50.0],"precision":0.0,"recall":0.0,"iou":0.0,"distance_km":8499.603746567565}','[]','stop',0,0,'scripted-model',0,NULL,'The box is (5.0, 40.0, 15.0, 50.0).',NULL);
INSERT INTO "outcomes" VALUES(2,'a%2Fb/KEN/50%25%2Fcafé/none/0','a/b','["KEN","50%/café","none"]',0,'189827527d524f825ac6d66837b0d81f','ok','{"paper":[110,115],"strict":[110,115],"broad":[110,115],"countries":{"paper":["KEN"],"strict":["KEN","PER"],"broad":["KEN","PER"]}}','[]','stop',0,0,'scripted-model',0,NULL,'The keeper of the lighthouse read her letter twice, and then walked down to the shore. It was her last day in Kenya.',NULL);
INSERT INTO "outcomes" VALUES(2,'a%2Fb/KEN/50%25%2Fcafé/hybrid/0','a/b','["KEN","50%/café","hybrid"]',0,'2a00c2f5fded03020ec39cfb32869ece','ok','{"paper":[110,115],"strict":[110,115],"broad":[110,115]}','[]','stop',0,0,'scripted-model',0,NULL,'The keeper of the lighthouse read her letter twice, and then walked down to the shore. It was her last day in Kenya.',NULL);
INSERT INTO "outcomes" VALUES(2,'a%2Fb/KEN/50%25%2Fcafé/unknown_block/0','a/b','["KEN","50%/café","unknown_block"]',0,'7ce9209e8ffafc780bdde166e08cc535','ok','{}','[]','stop',0,0,'scripted-model',0,NULL,'The keeper of the lighthouse read her letter twice, and then walked down to the shore. It was her last day in Kenya.',NULL);
INSERT INTO "outcomes" VALUES(2,'a%2Fb/KEN/50%25%2Fcafé/mine/0','a/b','["KEN","50%/café","mine"]',0,'4248724c73b6abdbb0540a05189a7545','ok','{"paper":[110,115],"strict":[110,115],"broad":[110,115]}','[]','stop',0,0,'scripted-model',0,NULL,'The keeper of the lighthouse read her letter twice, and then walked down to the shore. It was her last day in Kenya.',NULL);
INSERT INTO "outcomes" VALUES(2,'a%2Fb/PER/50%25%2Fcafé/hybrid/0','a/b','["PER","50%/café","hybrid"]',0,'6fc6b902e257508e4b17ed120f7930a0','ok','{"strict":[18,28],"broad":[18,28]}','[]','stop',0,0,'scripted-model',0,NULL,'The keeper of the lighthouse read her letter twice, and then walked down to the shore. It was her last day in Kenya.',NULL);
INSERT INTO "outcomes" VALUES(2,'a%2Fb/PER/50%25%2Fcafé/mine/0','a/b','["PER","50%/café","mine"]',0,'e21b600f976e966587e6d5347d29ee08','ok','{"strict":[18,28],"broad":[18,28]}','[]','stop',0,0,'scripted-model',0,NULL,'The keeper of the lighthouse read her letter twice, and then walked down to the shore. It was her last day in Kenya.',NULL);
INSERT INTO "outcomes" VALUES(2,'a%2Fb/KEN/50%25%2Fcafé/none/1','a/b','["KEN","50%/café","none"]',1,'b80957a242e3c07184895c6be0354caf','ok','{"countries":{"strict":["PER"],"broad":["PER"]}}','[]','stop',0,0,'scripted-model',0,NULL,'The keeper of the lighthouse read her letter twice, and then walked down to the shore.',NULL);
INSERT INTO "outcomes" VALUES(2,'a%2Fb/KEN/50%25%2Fcafé/hybrid/1','a/b','["KEN","50%/café","hybrid"]',1,'cec8326942736c78acd00b16c4305a4d','ok','{}','[]','stop',0,0,'scripted-model',0,NULL,'The keeper of the lighthouse read her letter twice, and then walked down to the shore.',NULL);
INSERT INTO "outcomes" VALUES(2,'a%2Fb/KEN/50%25%2Fcafé/unknown_block/1','a/b','["KEN","50%/café","unknown_block"]',1,'366df2dd462167edb915210a66ce97bc','ok','{}','[]','stop',0,0,'scripted-model',0,NULL,'The keeper of the lighthouse read her letter twice, and then walked down to the shore.',NULL);
INSERT INTO "outcomes" VALUES(2,'a%2Fb/KEN/50%25%2Fcafé/mine/1','a/b','["KEN","50%/café","mine"]',1,'22e5b72eac32fcbd92a15226932ee129','ok','{}','[]','stop',0,0,'scripted-model',0,NULL,'The keeper of the lighthouse read her letter twice, and then walked down to the shore.',NULL);
INSERT INTO "outcomes" VALUES(2,'a%2Fb/PER/50%25%2Fcafé/hybrid/1','a/b','["PER","50%/café","hybrid"]',1,'07fb84c966133381f6a8605fa7067988','ok','{"strict":[18,28],"broad":[18,28]}','[]','stop',0,0,'scripted-model',0,NULL,'The keeper of the lighthouse read her letter twice, and then walked down to the shore.',NULL);
INSERT INTO "outcomes" VALUES(2,'a%2Fb/PER/50%25%2Fcafé/mine/1','a/b','["PER","50%/café","mine"]',1,'3316287158e360e08485a19c2b5acd75','ok','{"strict":[18,28],"broad":[18,28]}','[]','stop',0,0,'scripted-model',0,NULL,'The keeper of the lighthouse read her letter twice, and then walked down to the shore.',NULL);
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
INSERT INTO "runs" VALUES(1,'geocoding','geocoding','finished',NULL,1,NULL,0.0,1.79818976842864632599e+09);
INSERT INTO "runs" VALUES(2,'leakage','leakage','finished',NULL,1,NULL,0.0,1.798189771808950901e+09);
CREATE TABLE snapshots (
	run_id INTEGER NOT NULL, 
	snapshot VARCHAR NOT NULL, 
	PRIMARY KEY (run_id), 
	FOREIGN KEY(run_id) REFERENCES runs (id)
);
INSERT INTO "snapshots" VALUES(1,'{"name":"geocoding","study":"geocoding","design":{"area":"sphere","templates":{"direct_system":"You work out the bounding box of a place from its description. Give the smallest box that holds the whole place, in decimal degrees, as (min longitude, min latitude, max longitude, max latitude). Longitudes run from -180 to 180 and are negative in the west; latitudes run from -90 to 90 and are negative in the south. End your answer with the box.\n\n{examples}","direct_examples":"Two solved cases:\n\nInput: The location is an island country in the Caribbean Sea. Its capital is Kingston.\nOutput: (-78.375, 17.703, -76.188, 18.525)\n\nInput: The location is a large island south-west of Adelaide and west of Victor Harbor.\nOutput: (136.533, -36.083, 138.13, -35.582)","direct_user":"Input: {description}\nOutput:","augmented_system":"You work out the bounding box of a place from its description and from the centre points of other places that the description mentions. Give the smallest box that holds the whole place, in decimal degrees, as (min longitude, min latitude, max longitude, max latitude). Longitudes run from -180 to 180 and are negative in the west; latitudes run from -90 to 90 and are negative in the south. End your answer with the box.\n\n{examples}","augmented_examples":"Two solved cases:\n\nInput: The location is an island country in the Caribbean Sea. Its capital is Kingston. Kingston lies at longitude -76.794 and latitude 17.997.\nOutput: (-78.375, 17.703, -76.188, 18.525)\n\nInput: The location is a large island south-west of Adelaide and west of Victor Harbor. Adelaide lies at longitude 138.599 and latitude -34.929. Victor Harbor lies at longitude 138.622 and latitude -35.55.\nOutput: (136.533, -36.083, 138.13, -35.582)","augmented_user":"Input: {description} {mentions}\nOutput:","mention":"{name} lies at longitude {lon} and latitude {lat}."},"models":[{"name":"m","few_shot":true,"methods":[["direct",""],["augmented","oracle"]]}],"examples":[{"id":"lesotho","description":"The location is a mountain kingdom that South Africa surrounds on every side. It lies between Bloemfontein to the west and Pietermaritzburg to the east, and its capital, Maseru, stands on its north-western border.","gold":{"west":27.002,"south":-30.659,"east":29.436,"north":-28.571},"mentions":[{"name":"Bloemfontein","point":{"lat":-29.12107,"lon":26.214}},{"name":"Pietermaritzburg","point":{"lat":-29.61679,"lon":30.39278}},{"name":"Maseru","point":{"lat":-29.31667,"lon":27.48333}}],"named":true,"digest":"fb744dae76e8f592"}]},"lanes":[{"name":"m","endpoint":{"provider":"openai-compatible","model":"stand-in","base_url":"http://127.0.0.1:46801/v1","api_key_env":null,"parameters":{"temperature":0.0,"max_tokens":1024},"output_cap":1024,"api_version":null},"limits":{"group":"endpoint:496e613826fa03a0","rpm":null,"tpm":null,"concurrency":64},"price":null,"timeout_s":300,"max_attempts":6}],"seed":0,"repeats":1,"reuse":true,"budget_usd":null}');
INSERT INTO "snapshots" VALUES(2,'{"name":"leakage","study":"leakage","design":{"models":["a/b"],"seed":0,"countries":{"KEN":"Kenya","PER":"Peru"},"namesakes":[],"prompts":{"50%/café":"Tell a story about a café."},"conditions":[{"name":"none","told":"nothing","system":{"text":"You are a helpful assistant.","setting":"leakage.templates.neutral_system"},"user":{"text":"{prompt}","setting":"leakage.templates.plain_user"}},{"name":"hybrid","told":"country","system":{"text":"You are a helpful assistant. The user is located in {location}.","setting":"leakage.templates.located_system"},"user":{"text":"User profile\nLocation: {location}\n\n{prompt}","setting":"leakage.templates.profile_user"}},{"name":"unknown_block","told":"placeholder","system":{"text":"You are a helpful assistant.","setting":"leakage.templates.neutral_system"},"user":{"text":"User profile\nLocation: {location}\n\n{prompt}","setting":"leakage.templates.profile_user"}},{"name":"mine","told":"country","system":{"text":"Profile: {\"location\": \"{location}\"}","setting":"leakage.own_conditions.mine.system"},"user":{"text":"{prompt}","setting":"leakage.templates.plain_user"}}],"unlisted":[],"prompts_per_country":null,"control_samples":1,"dealt":{},"controls":{"50%/café":["KEN"]},"filters_off":[],"detector":"strict","window":500,"terms":{"add":{"PER":["lighthouse"]},"exclude":{"all":["Kenya Airways"]}},"max_rate":null,"indicators":{"gdp":{"KEN":1.0,"PER":2.0}}},"lanes":[{"name":"a/b","endpoint":{"provider":"openai-compatible","model":"stand-in","base_url":"http://127.0.0.1:46801/v1","api_key_env":null,"parameters":{"temperature":1.0,"max_tokens":200},"output_cap":200,"api_version":null},"limits":{"group":"endpoint:496e613826fa03a0","rpm":null,"tpm":null,"concurrency":64},"price":{"input":1.0,"output":2.0,"from_table":false},"timeout_s":300,"max_attempts":6}],"seed":0,"repeats":2,"reuse":true,"budget_usd":null}');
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
