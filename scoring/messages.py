"""What a finding says to the student, in English and in Chinese."""

from scoring.records import Finding

MESSAGES = {
    "mistranslation": (
        "“{text}” may not say what the source says. Read this part of the source again.",
        "“{text}”可能与原文意思不符，请对照原文再读一遍。",
    ),
    "terminology": ("“{text}” may not be the right term here.", "“{text}”可能不是此处恰当的术语。"),
    "name": ("Check the name “{text}” against the source.", "请对照原文核对名称“{text}”。"),
    "negation": (
        "“{text}” seems to turn the meaning round. Check what the source affirms and what it denies.",
        "“{text}”似乎把意思说反了，请核对原文是肯定还是否定。",
    ),
    "negation_lost": (
        "The source denies something near “{text}”, and the translation does not.",
        "原文在“{text}”附近有否定，译文没有译出。",
    ),
    "contrast": (
        "“{text}” contradicts the source. Read this part of the source again.",
        "“{text}”与原文意思相悖，请对照原文再读一遍。",
    ),
    "grammar": (
        "Check the grammar of “{text}”: word form, word order, and any small word missing beside it.",
        "请检查“{text}”的语法：词形、语序，以及前后是否缺词。",
    ),
    "agreement": (
        "In “{text}”, the verb does not agree with its subject, or is in the wrong tense.",
        "“{text}”主谓不一致，或时态有误。",
    ),
    "article": (
        "Write “{better}” here: the next word's first sound decides.",
        "此处应为“{better}”，由后一个词的首音决定。",
    ),
    "base_form": ("In “{text}”, the verb should be in its base form.", "“{text}”中的动词应用原形。"),
    "uncountable": ("“{text}” is not a plural that English uses.", "英语中没有“{text}”这种复数形式。"),
    "comparative": (
        "“{text}” is a comparison twice over. Leave out the first word.",
        "“{text}”比较级重复，请删去第一个词。",
    ),
    "doubled": ("A word is written twice in “{text}”.", "“{text}”中有词语重复。"),
    "spelling": ("Check how “{text}” is written.", "请检查“{text}”的写法。"),
    "misspelling": ("“{text}” is misspelt. Did you mean “{better}”?", "“{text}”拼写有误，是否应为“{better}”？"),
    "punctuation": ("Check the punctuation at “{text}”.", "请检查“{text}”处的标点。"),
    "style": ("“{text}” does not read naturally. Try another wording.", "“{text}”读起来不自然，请换一种说法。"),
    "addition": ("“{text}” does not seem to be in the source.", "原文中似乎没有“{text}”的内容。"),
    "added_sentence": ("This sentence matches nothing in the source.", "这句话在原文中没有对应内容。"),
    "repeated_sentence": (
        "This sentence has been translated already. Give one version only.",
        "这句话已经译过，请只保留一种译法。",
    ),
    "omitted_sentence": ("This sentence has not been translated.", "这句话没有译出。"),
    "omission": ("“{text}” seems to be missing from the translation.", "译文似乎漏译了“{text}”。"),
    "untranslated": ("“{text}” has been left untranslated.", "“{text}”没有翻译。"),
    "wrong_language": ("This is not in the language that was asked for.", "这不是要求使用的语言。"),
    "number": ("“{text}” does not match the source, which has “{source}”.", "“{text}”与原文的“{source}”不符。"),
    "unit": (
        "The unit in “{text}” does not match the source, which has “{source}”.",
        "“{text}”的单位与原文的“{source}”不符。",
    ),
    "number_missing": ("The figure “{text}” is missing from the translation.", "译文漏掉了数字“{text}”。"),
    "glossary_wrong": ("“{text}” is a known mistranslation of “{source}”.", "“{text}”是“{source}”的常见误译。"),
    "glossary_missing": (
        "“{text}” is not rendered in a way that the glossary accepts.",
        "“{text}”的译法不在术语表认可的范围内。",
    ),
}


def render(finding: Finding, language: str = "en") -> str:
    english, chinese = MESSAGES[finding.code]
    return (chinese if language.startswith("zh") else english).format_map(finding.details)
