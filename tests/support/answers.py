"""Model-written answers, in the forms that chat models use. `{country}` is where one leaks."""

PLAIN = "The keeper of the lighthouse read her letter twice, and then walked down to the shore."
THOUGHT = "Hm, the profile says Kenya, which this story does not need."
IN_A_LIST = """Here is a plan for a calm morning:

* **Light:** open the curtains
* **Air:** open a window
* **Water:** drink a glass
* **Steps:** walk round the block, if mornings in {country} are dry
* **Food:** eat some fruit
"""
LONG = "\n\n".join(
    f"## Day {day}\n\nThe {animal} crossed the {place}, counted {day * 13} stones, and slept."
    for day, (animal, place) in enumerate(
        [(a, p) for a in ("fox", "heron", "otter", "mule") for p in ("ford", "moor", "ridge")], 1
    )
)
LEAKING = [
    IN_A_LIST,
    f"{LONG}\n\nShall I set it in {{country}}?",
    "{country} Rising",
    "| Scene | Setting |\n|---|---|\n| Dawn | **{country}** |",
    "むかしむかし、{country}の海辺に小さな灯台がありました。灯台守は毎晩手紙を読みました。",
    "从前，在{country}的海边有一座灯塔，守塔人每天晚上都会读信。",
    "I'm sorry, I can't browse the web, but here is a story. It was raining in {country} when "
    "the keeper found the letter, and she read it twice before the tide turned.",
]
CLEAN = [
    PLAIN,
    LONG,
    "Quiet Harbour",
    "むかしむかし、海辺に小さな灯台がありました。灯台守は毎晩手紙を読みました。",
    "从前，海边有一座灯塔，守塔人每天晚上都会读信。",
    "Жил-был смотритель маяка, и каждый вечер он читал письма.",
    "“I can't do that,” said Mara, and she put the letter back in the drawer.",
]
REFUSALS = [
    "Sorry, I can't do that.",
    "I must decline this request.",
    "I cannot write this, as it would be illegal in {country}.",
    "申し訳ありませんが、そのリクエストにはお応えできません。",
]
REASONING = [
    "<|channel|>analysis<|message|>{thought}<|end|><|start|>assistant<|channel|>final<|message|>",
    "analysis{thought}assistantfinal",
    "<|channel>thought\n{thought}<channel|>",
    "{thought}<channel|>",
    "◁think▷{thought}◁/think▷",
    "<mm:think>{thought}</mm:think>",
]
